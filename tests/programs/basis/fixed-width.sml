(* Every operation of the integer and word families agrees with IntInf, at the edges of each width. *)

fun outcome f x = IntInf.toString (f x) handle Overflow => "Overflow" | Div => "Div"
fun power n = IntInf.pow (2, n)
fun around points : IntInf.int list = List.concat (map (fn n => [n - 1, n, n + 1]) points)
fun pairs xs = List.concat (map (fn x => map (fn y => (x, y)) xs) xs)
fun truth b : IntInf.int = if b then 1 else 0
val radices = [StringCvt.BIN, StringCvt.OCT, StringCvt.DEC, StringCvt.HEX]

val checks = ref 0
fun agree (name, actual, model, inputs) =
  app (fn x =>
         ( checks := !checks + 1
         ; if outcome actual x = outcome model x then ()
           else print (concat [name, " gives ", outcome actual x, " for ", outcome model x, "\n"]) ))
    inputs
fun report name = (print (concat [name, ": ", Int.toString (!checks), " checks\n"]); checks := 0)
fun throughInt n = Int.toLarge (Int.fromLarge n)

functor Integers (I : INTEGER) =
  struct
    val bits = valOf I.precision
    val limit = power (bits - 1)
    fun fits n = ~limit <= n andalso n < limit
    fun checked n = if fits n then n else raise Overflow
    val all = around [0, 4, ~4, 7, ~7, limit, ~limit, power (bits div 2), ~(power (bits div 2)), power 31, power 60]
    val values = List.filter fits all

    fun unary (name, f, model) = agree (name, I.toLarge o f o I.fromLarge, checked o model, values)
    fun binary (name, f, model) =
      agree (name, fn (x, y) => I.toLarge (f (I.fromLarge x, I.fromLarge y)), checked o model, pairs values)

    val () = app unary [("~", I.~, ~), ("abs", I.abs, abs)]
    val () = app binary [ ("+", I.+, op +), ("-", I.-, op -), ("*", I.*, op * ), ("div", I.div, op div)
                        , ("mod", I.mod, op mod), ("quot", I.quot, IntInf.quot), ("rem", I.rem, IntInf.rem)
                        , ("min", I.min, IntInf.min), ("max", I.max, IntInf.max) ]
    val () = agree ("limits", I.toLarge o valOf o #1, #2, [(I.minInt, ~limit), (I.maxInt, limit - 1)])
    val () = agree ("fromLarge", I.toLarge o I.fromLarge, checked, all)
    val () = agree ("toInt", Int.toLarge o I.toInt o I.fromLarge, throughInt, values)
    val () = agree ("fromInt", I.toLarge o I.fromInt o Int.fromLarge, checked o throughInt, all)
    val () = app (fn radix =>
      ( agree ("scan", I.toLarge o valOf o StringCvt.scanString (I.scan radix) o IntInf.fmt radix, checked, all)
      ; agree ("fmt", fn n => truth (I.fmt radix (I.fromLarge n) = IntInf.fmt radix n), fn _ => 1, values) )) radices
    val () = report ("Int" ^ Int.toString bits)
  end

functor Words (W : WORD) =
  struct
    val limit = power W.wordSize
    fun wrapped n = n mod limit
    fun signed n = if 2 * n >= limit then n - limit else n
    val all = around [0, 5, limit, limit div 2, power (W.wordSize div 2), power 31, power 60, ~(power 70)]
    val values = map wrapped all

    fun binary (name, f, model) =
      agree (name, fn (x, y) => W.toLargeInt (f (W.fromLargeInt x, W.fromLargeInt y)), wrapped o model, pairs values)
    fun shift (name, f, model) =
      app (fn n => agree (name, fn x => W.toLargeInt (f (W.fromLargeInt x, Word.fromInt n)),
                          fn x => wrapped (model (x, power n)), values))
        [0, 1, W.wordSize - 1, W.wordSize, 32, 64, 200]

    val () = app binary [ ("+", W.+, op +), ("-", W.-, op -), ("*", W.*, op * ), ("div", W.div, op div)
                        , ("mod", W.mod, op mod), ("andb", W.andb, IntInf.andb), ("xorb", W.xorb, IntInf.xorb)
                        , ("max", W.max, IntInf.max), ("notb", W.notb o #1, IntInf.notb o #1), ("~", W.~ o #1, ~ o #1) ]
    val () = app shift [("<<", W.<<, op * ), (">>", W.>>, op div), ("~>>", W.~>>, fn (x, d) => signed x div d)]
    val () = agree ("fromLargeInt", W.toLargeInt o W.fromLargeInt, wrapped, all)
    val () = agree ("toLargeIntX", W.toLargeIntX o W.fromLargeInt, signed, values)
    val () = agree ("toLargeX", LargeWord.toLargeIntX o W.toLargeX o W.fromLargeInt, signed, values)
    val () = agree ("toInt", Int.toLarge o W.toInt o W.fromLargeInt, throughInt, values)
    val () = agree ("toIntX", Int.toLarge o W.toIntX o W.fromLargeInt, throughInt o signed, values)
    val () = agree ("fromInt", W.toLargeInt o W.fromInt o Int.fromLarge, wrapped o throughInt, all)
    val () = app (fn radix =>
      agree ("scan", W.toLargeInt o valOf o StringCvt.scanString (W.scan radix) o IntInf.fmt radix,
             fn n => if n < limit then n else raise Overflow, map abs all)) radices
    val () = report ("Word" ^ Int.toString W.wordSize)
  end

structure A = Integers (Int3)
structure A = Integers (Int8)
structure A = Integers (Int31)
structure A = Integers (Int32)
structure A = Integers (Int64)
structure A = Words (Word1)
structure A = Words (Word8)
structure A = Words (Word13)
structure A = Words (Word32)
structure A = Words (Word64)
