(* A pipe carries more than it can hold while a fast timer interrupts both ends; nothing is lost or repeated. *)
val text = CharVector.tabulate (600000, fn i => chr (32 + (i * 31 + i div 97) mod 95))
val ticks = ref 0
val () = MLton.Signal.setHandler (Posix.Signal.alrm, MLton.Signal.Handler.simple (fn () => ticks := !ticks + 1))
fun tickEvery time = MLton.Itimer.set (MLton.Itimer.Real, {value = time, interval = time})
fun nap () = OS.Process.sleep (Time.fromMilliseconds 20)

val {infd, outfd} = Posix.IO.pipe ()
val () =
  case Posix.Process.fork () of
    NONE =>
      let val out = MLton.TextIO.newOut (outfd, "pipe")
      in nap (); tickEvery (Time.fromMicroseconds 500); TextIO.output (out, text); TextIO.closeOut out; Posix.Process.exit 0w0 end
  | SOME _ => Posix.IO.close outfd

val ins = MLton.TextIO.newIn (infd, "pipe")
val () = tickEvery (Time.fromMicroseconds 500)
val start = TextIO.inputN (ins, 10)
val () = nap ()
val same = start ^ TextIO.inputAll ins = text
val (_, status) = Posix.Process.wait ()
val () = tickEvery Time.zeroTime
val () = app (fn fact => print (Bool.toString fact ^ "\n")) [same, status = Posix.Process.W_EXITED, !ticks > 0]
