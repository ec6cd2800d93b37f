(* Exit actions run newest first, survive exceptions and nested exits, and come before the final flush. *)
fun say text = TextIO.output (TextIO.stdOut, text ^ "\n")
val () = OS.Process.atExit (fn () => say "first registered")
val () = OS.Process.atExit (fn () => (say "raises"; raise Fail "ignored"))
val () = OS.Process.atExit (fn () => (OS.Process.atExit (fn () => say "too late"); say "last registered"))
val () = say "unflushed"
