(* IntInf on both sides of the limits of small values and of limbs. Each line is a digest of one
   operation's results, in decimal, over all operands. *)

val magnitudes =
  [0, 1, 2, 10, IntInf.pow (3, 100), IntInf.pow (7, 300)]
  @ List.concat (map (fn n => let val p = IntInf.<< (1, n) in [p - 1, p, p + 1] end)
                   [0w30, 0w59, 0w60, 0w63, 0w64, 0w128, 0w192])
val values = magnitudes @ map ~ magnitudes
val pairs = List.concat (map (fn x => map (fn y => (x, y)) values) values)

fun digest (name, f, inputs) =
  let
    fun mix (c, h) = Word32.* (Word32.xorb (h, Word32.fromInt (ord c)), 0w16777619)
    fun add (x, h) = CharVector.foldl mix h ((f x handle e => exnName e) ^ " ")
  in
    print (concat [name, " ", Word32.toString (foldl add 0w1 inputs), "\n"])
  end

(* Equality is structural, so each result must also be in the one form that reading it back gives. *)
fun show n = if IntInf.fromString (IntInf.toString n) = SOME n then IntInf.toString n else raise Fail "form"
fun showBoth (m, n) = show m ^ show n

val () = app (fn (name, f) => digest (name, show o f, pairs))
  [ ("+", op +), ("-", op -), ("*", op * ), ("div", op div), ("mod", op mod), ("quot", IntInf.quot), ("rem", IntInf.rem)
  , ("andb", IntInf.andb), ("orb", IntInf.orb), ("xorb", IntInf.xorb), ("gcd", MLton.IntInf.gcd), ("min", IntInf.min) ]
val () = digest ("divMod", showBoth o IntInf.divMod, pairs)
val () = digest ("quotRem", showBoth o IntInf.quotRem, pairs)
val () = digest ("order", fn (x, y) => concat (map Bool.toString [x < y, x <= y, x = y, IntInf.compare (x, y) = GREATER]), pairs)

val () = app (fn (name, f) => digest (name, show o f, values))
  [ ("~", ~), ("abs", abs), ("notb", IntInf.notb), ("square", fn x => x * x), ("log2", Int.toLarge o IntInf.log2)
  , ("Int64", Int64.toLarge o Int64.fromLarge), ("Word64", Word64.toLargeInt o Word64.fromLargeInt)
  , ("Real64", Real64.toLargeInt IEEEReal.TO_ZERO o Real64.fromLargeInt)
  , ("Real32", Real32.toLargeInt IEEEReal.TO_ZERO o Real32.fromLargeInt) ]

fun each (xs, f) x = concat (map (fn y => f (x, y) handle e => exnName e) xs)
val counts : word list = [0w0, 0w1, 0w3, 0w60, 0w63, 0w64, 0w65, 0w128, 0w1000]
val () = digest ("<<", each (counts, show o IntInf.<<), values)
val () = digest ("~>>", each (counts, show o IntInf.~>>), values)
val () = digest ("pow", each ([~3, ~2, 0, 1, 2, 7], show o IntInf.pow), values)

fun text (x, radix) = IntInf.fmt radix x ^ show (valOf (StringCvt.scanString (IntInf.scan radix) (IntInf.fmt radix x)))
val () = digest ("text", each ([StringCvt.BIN, StringCvt.OCT, StringCvt.DEC, StringCvt.HEX], text), values)
val () = digest ("zeros", show o valOf o IntInf.fromString, map (StringCvt.padLeft #"0" 70) ["", "5", "18446744073709551616"])
