(* test flags: -default-ann 'allowSuccessorML true' *)
fun show items = print (String.concatWith " " items ^ "\n")
fun codes text = map (Int.toString o ord) (explode text)

val () = show (map Int.toString [0, ~0, 007, ~12, 0x1F, ~0xff, 0b101, ~0b1_0, 1__000, 0xb1, 2147483647, ~2147483648])
val () = show (map Word.toString [0w0, 0w10, 0wxAb, 0wb11, 0wx1_0, 0wxb])
val () = show (map Real.toString [1.5, ~0.25, 1e3, 1E~2, ~2.5e1, 1_0.2_5])
val () = show [IntInf.toString 123456789012345678901234567890, IntInf.toString ~0x1_0000_0000_0000_0000]
val () = show (codes "\a\b\t\n\v\f\r\"\\")
val () = show (codes "\^@\^A\^\\^_\000\065\255\u0041\u00ff\U0000007E")
val () = show (codes "a\   \b\
                     \c\ \")
val () = show (codes "é(*" @ codes (implode [#"\"", #"\\", #"\
  \x", #" "]))

(* A token is the longest that fits. *)
val (e, w, x, b) = (1, 2, 3, 4)
fun add m n = m + n
val () = show (map Int.toString [add 1e, add 0w, add 0x, add 0b, 5-3, 5 - ~3])

(* Comments (* nest *), and "do not know of strings. *)
(*) A line comment may hold *) and (*.
val () = show ["after", (**) "comments" (*(*)*)
  *)]
