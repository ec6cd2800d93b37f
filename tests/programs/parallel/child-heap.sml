(* A child process gets a whole heap, though another task is storing young objects in old ones. *)
(* test arguments: @mpl procs 2 -- *)
(* test stress: 1000000 *)
fun isUp flag = MLton.Parallel.fetchAndAdd flag 0 > 0
fun raiseFlag flag = ignore (MLton.Parallel.fetchAndAdd flag 1)
val (begun, done) = (ref 0, ref 0)

(* The child drops these, so that all that is younger moves. *)
val ballast = ref (List.tabulate (20000, fn i => i))
val () = MLton.GC.collect ()
val tails = Vector.tabulate (20000, fn i => [i])
val cells = Vector.mapi (fn (i, tail) => ref (i :: tail)) tails

fun store () =
  if isUp done then () else (Vector.appi (fn (i, cell) => cell := i :: Vector.sub (tails, i)) cells; raiseFlag begun; store ())

fun isWhole () =
  (ballast := []; MLton.GC.collect (); Vector.foldli (fn (i, cell, all) => all andalso !cell = [i, i]) true cells)

open Posix.Process
fun child _ = case fork () of NONE => exit (if isWhole () then 0w0 else 0w1) | SOME pid => #2 (waitpid (W_CHILD pid, []))
fun children () = if isUp begun then List.tabulate (12, child) before raiseFlag done else children ()
val (ends, ()) = ForkJoin.par (children, store)
val () = print (Int.toString (length (List.filter (fn status => status <> W_EXITED) ends)) ^ " children failed\n")
val () = print (Int.toString (length (!ballast)) ^ "\n")
