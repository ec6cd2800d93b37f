(* Bounds, overlapping copies and the order of effects in slices, Array2 and the packing structures. *)

fun show label xs = print (String.concatWith " " (label :: map Int.toString xs) ^ "\n")
fun attempts label tries = print (String.concatWith " " (label :: map (fn f => (f (); "ok") handle e => exnName e) tries) ^ "\n")
val most = 0x7FFFFFFF

fun digits () = Array.tabulate (6, fn i => i)
fun moved (from, count, to) =
  let val a = digits ()
  in ArraySlice.copy {src = ArraySlice.slice (a, from, SOME count), dst = a, di = to}; Array.foldr op :: [] a end
val () = (show "up" (moved (0, 4, 2)); show "down" (moved (2, 4, 0)); show "none" (moved (6, 0, 6)))
val () = attempts "copy" (map (fn at => fn () => ignore (moved at)) [(0, 4, 3), (0, 0, 7), (0, 1, ~1), (1, most, 0), (0, 2, most)])
val () = attempts "sub" (map (fn i => fn () => ignore (ArraySlice.sub (ArraySlice.slice (digits (), 2, SOME 2), i))) [~1, 0, 1, 2, most])
val () = attempts "size" [ fn () => ignore (Array.array (~1, 0)), fn () => ignore (Vector.tabulate (~1, fn i => i))
                         , fn () => ignore (List.tabulate (~1, fn i => i)), fn () => ignore (Array2.array (0, ~1, 0))
                         , fn () => ignore (Array2.fromList [[1], []]) ]

val middle = VectorSlice.slice (Array.vector (digits ()), 1, SOME 3)
val () = show "foldri" (VectorSlice.foldri (fn (i, x, rest) => i :: x :: rest) [] middle)
val () = show "concat" (Vector.foldr op :: [] (VectorSlice.concat [middle, VectorSlice.subslice (middle, 2, NONE)]))
val () = show "update" (Vector.foldr op :: [] (Vector.update (VectorSlice.vector middle, 1, 9)))

fun cells order a = rev (Array2.fold order op :: [] a)
fun grid () = Array2.tabulate Array2.RowMajor (3, 3, fn (i, j) => 10 * i + j)
fun shifted ((row, col), (toRow, toCol)) =
  let val a = grid ()
  in
    Array2.copy {src = {base = a, row = row, col = col, nrows = SOME 2, ncols = SOME 2}, dst = a, dst_row = toRow, dst_col = toCol};
    cells Array2.RowMajor a
  end
val () = show "columns" (cells Array2.ColMajor (grid ()))
val () = app (show "shifted" o shifted) [((0, 0), (1, 1)), ((1, 1), (0, 0)), ((0, 1), (1, 0)), ((0, 0), (0, 1))]
val () = attempts "grid" [ fn () => ignore (shifted ((0, 0), (2, 0))), fn () => ignore (shifted ((0, 2), (0, 0)))
                         , fn () => ignore (Array2.sub (grid (), 0, 3)), fn () => ignore (Array2.column (grid (), 3)) ]

val bytes = Word8Array.tabulate (9, fn i => Word8.fromInt (0x7E + i))
val () = print (String.concatWith " " (map LargeWord.toString
  [PackWord16Big.subArrX (bytes, 1), PackWord32Little.subArr (bytes, 1), PackWord64Big.subArr (bytes, 0)]) ^ "\n")
val () = attempts "pack" (map (fn i => fn () => PackWord32Big.update (bytes, i, 0w1)) [~1, 1, 2, 0x40000000])
val () = show "real" (Word8Vector.foldr (fn (b, rest) => Word8.toInt b :: rest) [] (PackReal32Big.toBytes ~1.5))
