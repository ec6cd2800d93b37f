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

fun send () =
  if isUp done then () else (Posix.Process.kill (Posix.Process.K_PROC (Posix.ProcEnv.getpid ()), usr1); raiseFlag begun; send ())
fun change 0 = raiseFlag done
  | change n = (setHandler (usr1, Handler.simple ignore); setHandler (usr1, Handler.default); change (n - 1))
fun start () = if isUp begun then change 30000 else start ()
val _ = ForkJoin.par (start, send)

(* The same with the changes on the other worker, whose own mask lets the signal in. *)
val () = (begun := 0; done := 0)
val _ = ForkJoin.par (send, start)
val () = print "still blocked\n"
