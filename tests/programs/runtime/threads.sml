structure T = MLton.Thread
fun say s = print (s ^ "\n")

val front : T.Runnable.t list ref = ref []
val back : T.Runnable.t list ref = ref []
fun ready t = back := t :: !back
fun next () = case !front of t :: rest => (front := rest; t) | [] => (front := rev (!back); back := []; next ())
fun yield () = T.switch (fn t => (ready (T.prepare (t, ())); next ()))
val running = ref 0
fun spawn f =
  (running := !running + 1; ready (T.prepare (T.new (fn () => (f (); running := !running - 1; T.switch (fn _ => next ()))), ())))
fun join () = if !running = 0 then () else (yield (); join ())

(* More threads than could each have a mapping. *)
val sum = ref 0
fun worker i () =
  let fun go 0 = (yield (); 0) | go n = let val mine = [n] in go (n - 1) + hd mine end
      val result = go (i mod 20)
  in sum := !sum + result end
val () = (List.app (spawn o worker) (List.tabulate (50000, fn i => i)); join (); say (Int.toString (!sum)))

(* Each thread has its own handlers. *)
fun catcher name () = (yield (); raise Fail name) handle Fail s => (yield (); say (name ^ " caught " ^ s))
val () = (spawn (catcher "a"); spawn (catcher "b"); join ())

(* A thread that spawns its successor does not make the stack deeper. *)
fun relay 0 () = say "relayed" | relay n () = spawn (relay (n - 1))
val () = (spawn (relay 50000); join ())

val () = say (T.switch (fn t => T.prepare (T.prepend (t, Int.toString), 12)))
val () = T.switch (fn t => T.prepare (T.prepend (t, fn () => raise Div), ())) handle Div => say "raised inside"
val () = T.switch (fn _ => raise Div) handle Div => say "raised while switching"
val () = let val t = T.new ignore in T.prepare (t, ()); T.prepare (t, ()); () end handle Fail _ => say "used twice"

fun state () = say (case T.atomicState () of T.AtomicState.NonAtomic => "free" | T.AtomicState.Atomic n => Int.toString n)
val () = (state (); T.atomically (fn () => (state (); T.atomically state)); state ())
val () = (T.atomicBegin (); T.atomicSwitch (fn t => (state (); T.prepare (t, ()))); state ())
