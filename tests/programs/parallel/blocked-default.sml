(* A blocked signal waits even if it comes just as its handler gives way to the default action. *)
(* test arguments: @mpl procs 2 -- *)
(* test stress: 100000 *)
open MLton.Signal
val usr1 = Posix.Signal.usr1
fun isUp flag = MLton.Parallel.fetchAndAdd flag 0 > 0
fun raiseFlag flag = ignore (MLton.Parallel.fetchAndAdd flag 1)
val (begun, done) = (ref 0, ref 0)

(* The other worker starts before the signal is blocked. *)
val _ = ForkJoin.par (ignore, ignore)
val () = Mask.block (Mask.some [usr1])

(* The sender decides when it is over, since a stream of signals can starve the worker that gets them. *)
fun send 0 = raiseFlag done
  | send n = (Posix.Process.kill (Posix.Process.K_PROC (Posix.ProcEnv.getpid ()), usr1); send (n - 1))
fun sendOnceBegun () = if isUp begun then send 10000 else sendOnceBegun ()
fun change () =
  if isUp done then ()
  else (setHandler (usr1, Handler.simple ignore); setHandler (usr1, Handler.default); raiseFlag begun; change ())
val _ = ForkJoin.par (change, sendOnceBegun)

(* The same with the changes on the other worker, whose own mask lets the signal in. *)
val () = (begun := 0; done := 0)
val _ = ForkJoin.par (sendOnceBegun, change)
val () = print "still blocked\n"
