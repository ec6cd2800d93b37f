(* test flags: -default-ann 'allowOrPats true' *)
(* A row of many or-patterns has exponentially many combinations, and must not compile to them all. *)
datatype t = A of int | B of int | C
fun sum (C, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _) = ~1
  | sum ((A x0 | B x0), (A x1 | B x1), (A x2 | B x2), (A x3 | B x3), (A x4 | B x4), (A x5 | B x5), (A x6 | B
    x6), (A x7 | B x7), (A x8 | B x8), (A x9 | B x9), (A x10 | B x10), (A x11 | B x11), (A x12 | B x12), (A
    x13 | B x13), (A x14 | B x14), (A x15 | B x15), (A x16 | B x16), (A x17 | B x17), (A x18 | B x18), (A x19
    | B x19), (A x20 | B x20), (A x21 | B x21), (A x22 | B x22), (A x23 | B x23), (A x24 | B x24), (A x25 | B
    x25), (A x26 | B x26), (A x27 | B x27), (A x28 | B x28), (A x29 | B x29)) = x0 + x1 + x2 + x3 + x4 + x5 +
    x6 + x7 + x8 + x9 + x10 + x11 + x12 + x13 + x14 + x15 + x16 + x17 + x18 + x19 + x20 + x21 + x22 + x23 +
    x24 + x25 + x26 + x27 + x28 + x29
  | sum _ = ~2
fun try f = print (Int.toString (sum (f 0, f 1, f 2, f 3, f 4, f 5, f 6, f 7, f 8, f 9, f 10, f 11, f 12, f
    13, f 14, f 15, f 16, f 17, f 18, f 19, f 20, f 21, f 22, f 23, f 24, f 25, f 26, f 27, f 28, f 29)) ^
    "\n")
val () = app try [A, B, fn i => if i mod 3 = 0 then A i else B (2 * i), fn _ => C]
val () = app (fn n => try (fn i => if i = n then C else A i)) [1, 15, 29]
