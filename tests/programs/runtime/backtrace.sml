(* test status: 1 *)
(* The trace goes through inlined calls, recursion and a handler that does not match. *)
fun first xs = 1 + hd xs
fun descend (0, xs) = 1 + first xs
  | descend (n, xs) = 1 + descend (n - 1, xs)
fun guarded xs = 1 + (descend (5000, xs) handle Div => 0)
val () = print "before\n"
val () = print (Int.toString (guarded (map size (CommandLine.arguments ()))))
