(* A function sees a top-level value from its first binding on, even if a later closure holds it too. *)
val cell = ref (length (CommandLine.arguments ()) + 41)
fun read _ = !cell
val () = print (Int.toString (read ()) ^ "\n")

fun add source n = !source + n
val addToCell = add cell
val () = print (Int.toString (addToCell 1) ^ "\n")
