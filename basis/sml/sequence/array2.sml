(* Two-dimensional arrays, stored by rows in one array. Rows times columns fits an index, so a checked
   row and column give a position without overflow. *)

(* Array2 with its representation in view, which lets `real array` admit equality for RealArray2. *)
structure Grid =
  struct
    type 'a array = {cells : 'a array, rows : int32, cols : int32}
    type 'a region = {base : 'a array, row : int, col : int, nrows : int option, ncols : int option}
    datatype traversal = RowMajor | ColMajor

    val op + = Index.+
    val op - = Index.-
    val int = Index.toInt

    fun position ({cols, ...} : 'a array, i, j) = Prim.mul (i, cols) + j
    fun get (a : 'a array, i, j) = Prim.arraySub (#cells a, position (a, i, j))
    fun set (a : 'a array, i, j, x) = Prim.arrayUpdate (#cells a, position (a, i, j), x)

    fun sub (a : 'a array, i, j) = get (a, Index.below (i, #rows a), Index.below (j, #cols a))
    fun update (a : 'a array, i, j, x) = set (a, Index.below (i, #rows a), Index.below (j, #cols a), x)
    fun nRows (a : 'a array) = int (#rows a)
    fun nCols (a : 'a array) = int (#cols a)
    fun dimensions a = (nRows a, nCols a)

    fun row (a : 'a array, i) = Seq.extractArray (#cells a, position (a, Index.below (i, #rows a), 0), #cols a)
    fun column (a : 'a array, j) =
      let val j = Index.below (j, #cols a) in Seq.tabulate (#rows a, fn i => get (a, i, j)) end

    (* A rectangle is the start and count of its rows, and of its columns. *)
    fun whole ({rows, cols, ...} : 'a array) = ((0 : int32, rows), (0 : int32, cols))
    fun rectangle ({base, row, col, nrows, ncols} : 'a region) =
      (Index.range (row, nrows, #rows base), Index.range (col, ncols, #cols base))

    fun foldRange ((first, count), start, f) =
      let
        val stop = first + count
        fun loop (i, sum) = if i < stop then loop (i + 1, f (i, sum)) else sum
      in
        loop (first, start)
      end

    fun traverse RowMajor (rows, cols) start f =
          foldRange (rows, start, fn (i, sum) => foldRange (cols, sum, fn (j, sum) => f (i, j, sum)))
      | traverse ColMajor (rows, cols) start f =
          foldRange (cols, start, fn (j, sum) => foldRange (rows, sum, fn (i, sum) => f (i, j, sum)))

    fun foldi order f start (region as {base, ...} : 'a region) =
      traverse order (rectangle region) start (fn (i, j, sum) => f (int i, int j, get (base, i, j), sum))
    fun fold order f start a = traverse order (whole a) start (fn (i, j, sum) => f (get (a, i, j), sum))
    fun appi order f region = foldi order (fn (i, j, x, ()) => f (i, j, x)) () region
    fun app order f a = fold order (fn (x, ()) => f x) () a
    fun modifyi order f (region as {base, ...} : 'a region) =
      traverse order (rectangle region) () (fn (i, j, ()) => set (base, i, j, f (int i, int j, get (base, i, j))))
    fun modify order f a = traverse order (whole a) () (fn (i, j, ()) => set (a, i, j, f (get (a, i, j))))

    fun make (rows, cols, makeCells) : 'a array =
      let val (rows, cols) = (Index.size rows, Index.size cols)
      in
        if Prim.mulOverflows (rows, cols) then raise Size
        else {cells = makeCells (Prim.mul (rows, cols)), rows = rows, cols = cols}
      end

    fun array (rows, cols, x) = make (rows, cols, fn n => Seq.tabulateArray (n, fn _ => x))

    fun tabulate order (rows, cols, f) =
      let val a = make (rows, cols, Prim.arrayAlloc)
      in traverse order (whole a) () (fn (i, j, ()) => set (a, i, j, f (int i, int j))); a end

    fun fromList rows =
      let val cols = case rows of [] => 0 | first :: _ => length first
      in
        if List.exists (fn row => length row <> cols) rows then raise Size
        else make (length rows, cols, fn _ => Seq.arrayFromList (List.concat rows))
      end

    fun copy {src as {base, ...} : 'a region, dst : 'a array, dst_row, dst_col} =
      let
        val ((row, height), (col, width)) = rectangle src
        val toRow = Index.target (dst_row, {count = height, within = #rows dst})
        val toCol = Index.target (dst_col, {count = width, within = #cols dst})
        fun copyRow i =
          Prim.copyArray (#cells dst, position (dst, toRow + i, toCol),
                          #cells base, position (base, row + i, col), width)
      in
        (* Within one array, no row may be overwritten before it is read. *)
        Index.for (height, fn i => copyRow (if toRow <= row then i else height - 1 - i))
      end
  end

structure Array2 :> ARRAY2 where type traversal = Grid.traversal = Grid
