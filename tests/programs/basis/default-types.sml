(* With a wide `int`, a value that is no 32-bit index must not be taken for its low bits. *)

fun attempts label tries = print (String.concatWith " " (label :: map (fn f => f () handle e => exnName e) tries) ^ "\n")
val wide = 0x100000001
val show = Int.toString

val () = attempts "indices"
  [ fn () => str (String.sub ("abc", wide)), fn () => String.substring ("abc", 0, wide), fn () => str (chr wide)
  , fn () => show (List.nth ([1, 2], wide)), fn () => show (Array.length (Array.array (wide, 0)))
  , fn () => show (Array2.sub (Array2.array (2, 2, 0), wide, 0)), fn () => show (Vector.sub (vector [1, 2], 2 - wide)) ]
val () = attempts "conversions"
  [ fn () => show (floor 1E15), fn () => show (round 1E19), fn () => Real.toString (real wide)
  , fn () => show (Word32.toInt 0wxFFFFFFFF), fn () => show (Word64.toInt 0wxFFFFFFFFFFFFFFFF)
  , fn () => Word.toString (Word.fromInt (~wide)), fn () => Int32.toString (Int32.fromInt wide)
  , fn () => Real.toString (Real.fromManExp {man = 1.0, exp = wide}) ]
val () = attempts "shifts"
  [ fn () => Word8.toString (Word8.<< (0w1, Word.fromInt wide)), fn () => IntInf.toString (IntInf.~>> (4, Word.fromInt wide)) ]
