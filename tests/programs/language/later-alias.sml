(* A function sees a top-level value from its first binding on, even if a later closure holds it too. *)
fun make 0 = ref 41 | make n = make (n - 1)
val cell = make 1
fun read 0 = !cell | read n = read (n - 1)
val () = print (Int.toString (read 1) ^ "\n")

fun add source 0 = !source | add source n = 1 + add source (n - 1)
val addToCell = add cell
val () = print (Int.toString (addToCell 1) ^ "\n")
