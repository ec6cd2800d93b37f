(* Digests of seeded reals in every format, on both sides of the limits of the exact conversions. *)

val seed = ref (0w1 : Word64.word)
fun random n = (seed := !seed * 0w6364136223846793005 + 0w1442695040888963407; Word64.toInt (Word64.>> (!seed, 0w34)) mod n)

fun randomText () =
  concat [ if random 2 = 0 then "~" else ""
         , CharVector.tabulate (1 + random 19, fn _ => String.sub ("01234567890000999955", random 20))
         , "E", Int.toString (random 60 - 45) ]

val parsed = List.tabulate (1500, fn _ => valOf (Real.fromString (randomText ())))
val ties = List.tabulate (500, fn _ => real (random 4000) / real (Word.toInt (Word.<< (0w1, Word.fromInt (random 8)))))
val tens = List.tabulate (40, fn n => valOf (Real.fromString ("1E" ^ Int.toString (n - 20))))
val values = parsed @ ties @ tens @ map (fn x => Real.nextAfter (x, 0.0)) tens

fun digest (name, formats) =
  let
    fun mix (c, h) = Word32.* (Word32.xorb (h, Word32.fromInt (ord c)), 0w16777619)
    fun add (format, h) = foldl (fn (x, h) => CharVector.foldl mix h (Real.fmt format x ^ " ")) h values
  in
    print (concat [name, " ", Word32.toString (foldl add 0w1 formats), "\n"])
  end

val precisions = map SOME [1, 2, 3, 6, 12, 15, 17, 18, 19, 20]
val () = digest ("EXACT", [StringCvt.EXACT])
val () = digest ("FIX", map StringCvt.FIX (SOME 0 :: precisions))
val () = digest ("SCI", map StringCvt.SCI (SOME 0 :: precisions))
val () = digest ("GEN", map StringCvt.GEN precisions)
