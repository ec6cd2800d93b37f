(* A stream stays usable when whoever was using it never comes back. *)
(* test arguments: @mpl procs 2 -- *)
(* test stress: 100000 *)
fun raiseFlag flag = ignore (MLton.Parallel.fetchAndAdd flag 1)
fun await flag = if MLton.Parallel.fetchAndAdd flag 0 = 0 then await flag else ()
fun onAnotherWorker f =
  let val begun = ref 0 in #2 (ForkJoin.par (fn () => await begun, fn () => (raiseFlag begun; f ()))) end
fun say text = print (text ^ "\n")

(* While it scans, a scanner has the stream to itself. *)
fun whileScanning (stream, f) = ignore (TextIO.scanStream (fn _ => fn _ => (f (); NONE)) stream)

val () =
  let val stream = TextIO.openString "after a throw"
  in
    MLton.Cont.callcc (fn k => whileScanning (stream, fn () => MLton.Cont.throw (k, ())));
    say (onAnotherWorker (fn () => TextIO.inputAll stream))
  end

val () =
  let
    val stream = TextIO.openString "after a throw in a task"
    fun escape () = MLton.Cont.callcc (fn k => whileScanning (stream, fn () => MLton.Cont.throw (k, ())))
  in
    onAnotherWorker escape; say (TextIO.inputAll stream)
  end

(* The task that threw is still running, and waits for the other. *)
val () =
  let
    val stream = TextIO.openString "while the task goes on"
    fun escape () = MLton.Cont.callcc (fn k => whileScanning (stream, fn () => MLton.Cont.throw (k, ())))
    val step = ref 0
    fun advance () = ignore (MLton.Parallel.fetchAndAdd step 1)
    fun await n = if MLton.Parallel.fetchAndAdd step 0 < n then await n else ()
  in
    ignore (ForkJoin.par (fn () => (escape (); advance (); await 2), fn () => (await 1; say (TextIO.inputAll stream); advance ())))
  end

(* TimeLimit and RunCML.shutdown drop threads in this way. *)
val () =
  let
    open MLton.Thread
    val stream = TextIO.openString "after a dropped thread"
    fun dropped main () = whileScanning (stream, fn () => switch (fn _ => prepare (main, ())))
  in
    switch (fn main => prepare (new (dropped main), ()));
    say (onAnotherWorker (fn () => TextIO.inputAll stream))
  end

val () =
  let
    open Posix.Process
    val stream = TextIO.openString "in a child process"
    val (scanning, done) = (ref 0, ref 0)
    fun child () = (ignore (alarm (Time.fromSeconds 20)); say (TextIO.inputAll stream); OS.Process.exit OS.Process.success)
    fun parent () =
      ( await scanning
      ; (case fork () of NONE => child () | SOME pid => #2 (waitpid (W_CHILD pid, []))) before raiseFlag done )
    val (status, ()) = ForkJoin.par (parent, fn () => whileScanning (stream, fn () => (raiseFlag scanning; await done)))
  in
    say (if status = W_EXITED then "the child has ended" else "the child hung")
  end
