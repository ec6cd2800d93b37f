structure S = MLton.Signal
structure T = MLton.Thread
fun say s = print (s ^ "\n")
val usr1 = Posix.Signal.usr1
fun send signal = Posix.Process.kill (Posix.Process.K_PROC (Posix.ProcEnv.getpid ()), signal)

val count = ref 0
fun await n = if !count >= n then say ("handled " ^ Int.toString (!count)) else await n
val () = S.setHandler (usr1, S.Handler.simple (fn () => count := !count + 1))
val () = (send usr1; await 1)

val () = (T.atomically (fn () => (send usr1; say ("held at " ^ Int.toString (!count)))); await 2)

val mask = S.Mask.some [usr1]
val () = (S.Mask.block mask; send usr1; say (Bool.toString (S.Mask.isMember (S.Mask.getBlocked (), usr1))))
val () = (say ("blocked at " ^ Int.toString (!count)); S.suspend S.Mask.none; await 3; S.Mask.unblock mask)

val () = (S.setHandler (usr1, S.Handler.ignore); send usr1; say (Bool.toString (S.Handler.isIgnore (S.getHandler usr1))))
val () = S.setHandler (Posix.Signal.kill, S.Handler.ignore) handle OS.SysErr _ => say "kill cannot be ignored"

(* A timer pre-empts threads that keep reals and young pointers in registers, and never yield. *)
val queue : T.Runnable.t list ref = ref []
fun rotate t = case !queue of [] => t | next :: rest => (queue := rest @ [t]; next)
val turns = Array.array (3, 0)
val last = ref ~1
val failures = ref 0
fun spin (me, n, x, cells) =
  ( if !last <> me then (last := me; Array.update (turns, me, Array.sub (turns, me) + 1)) else ()
  ; if Real.== (x, real n) andalso hd cells = n then () else failures := !failures + 1
  ; if me = 0 andalso Array.all (fn t => t >= 5) turns then ()
    else if n = 1000 then spin (me, 0, 0.0, [0])
    else spin (me, n + 1, x + 1.0, n + 1 :: cells) )
fun timer ms = MLton.Itimer.set (MLton.Itimer.Real, {value = Time.fromMilliseconds ms, interval = Time.fromMilliseconds ms})
val () = queue := map (fn me => T.prepare (T.new (fn () => spin (me, 0, 0.0, [0])), ())) [1, 2]
val () = S.setHandler (Posix.Signal.alrm, S.Handler.handler rotate)
val () = (timer 1; spin (0, 0, 0.0, [0]); T.atomicBegin (); timer 0)
val () = say ("pre-empted with " ^ Int.toString (!failures) ^ " failures")
