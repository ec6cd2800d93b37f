(* Definitions that generated programs use. Each binds one name and stands in a paragraph of its own, so
   that a program gets only those that it needs. *)

val zero = length (CommandLine.arguments ())

fun hide x = (* The same value, but unknown at compile time. *)
  Vector.sub (Vector.tabulate (zero + 1, fn _ => x), zero)

fun mix (a : word, b : word) = Word.xorb (a * 0w16777619, b) + Word.>> (a, 0w13)

fun dWord64 w = mix (Word.fromLarge w, Word.fromLarge (Word64.>> (w, 0w32)))

fun dLarge n = mix (Word.fromLargeInt n, Word.fromLargeInt (n mod 4294967291))

fun dReal64 r = if Real64.isNan r then 0w7 else dWord64 (MLton.Real64.castToWord r)

fun dReal32 r = if Real32.isNan r then 0w7 else MLton.Real32.castToWord r

fun dString s = CharVector.foldl (fn (c, h) => mix (h, Word.fromInt (ord c))) 0w1 s

fun dExn (Fail text) = dString text
  | dExn e = dString (exnName e)

fun clip xs = let fun go (x :: xs, n) = if n = 0 then [] else x :: go (xs, n - 1) | go _ = [] in go (xs, 6) end

fun clipText s = if size s > 12 then substring (s, 1, 11) else s

fun dList d xs = foldl (fn (x, h) => mix (h, d x)) (Word.fromInt (length xs)) (clip xs)

fun dOption d (SOME x) = mix (0w3, d x)
  | dOption _ NONE = 0w2

fun dRef d r = d (!r) : word

fun dArray d a = Array.foldl (fn (x, h) => mix (h, d x)) 0w5 a

fun dVector d v = Vector.foldl (fn (x, h) => mix (h, d x)) 0w6 v

val trace : word ref = ref 0w0

fun note w = trace := mix (!trace, w)

fun show (name, test) =
  let val digest = Word.toString (test ()) handle e => exnName e
  in print (concat [name, " ", digest, " ", Word.toString (!trace), "\n"]); trace := 0w0 end

fun rounding (mode, f) =
  let val outer = IEEEReal.getRoundingMode ()
      fun restore () = IEEEReal.setRoundingMode outer
  in IEEEReal.setRoundingMode mode; (f () handle e => (restore (); raise e)) before restore () end
