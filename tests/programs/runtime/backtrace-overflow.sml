(* test status: 1 *)
fun double x = x + x
fun grow x = 1 + double x
val () = print (Int.toString (grow (valOf Int.maxInt - length (CommandLine.arguments ()))))
