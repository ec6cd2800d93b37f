(* C calls back into SML, which collects, handles exceptions, and calls C again. *)
val cDepth = _import "c_depth" reentrant : int -> int;
val cMix = _import "c_mix" reentrant : unit -> real;
val cRepeat = _import "c_repeat" reentrant : int -> unit;

val () = (_export "sml_depth" : (int -> int) -> unit;) (fn n =>
  let
    val kept = List.tabulate (n, fn i => i)
    val () = if n mod 10 = 0 then MLton.GC.collect () else ()
    val below = (ignore (cDepth 0); raise Fail "inner") handle Fail _ => cDepth n
  in
    below + foldl op+ 0 kept
  end)
val () = print (Int.toString (cDepth 50) ^ "\n")

val exportMix = _export "sml_mix" : (Int8.int * real * Word16.word * Real32.real * Int64.int * bool * char * int * int * real -> real) -> unit;
val () = exportMix (fn (a, b, c, d, e, f, g, h, i, j) =>
  ( print (String.concatWith " " [Int8.toString a, Word16.toString c, Real32.toString d, Int64.toString e, Bool.toString f,
                                  str g, Int.toString h, Int.toString i] ^ "\n")
  ; b + j ))
val () = print (Real.toString (cMix ()) ^ "\n")

(* The callback changes what the caller reads, and can be replaced. *)
val setTick = _export "sml_tick" : (unit -> unit) -> unit;
val ticks = ref 0
val () = (setTick (fn () => ticks := !ticks + 1); ticks := 100; cRepeat 3; print (Int.toString (!ticks) ^ "\n"))
val () = (setTick (fn () => ticks := 2 * !ticks); cRepeat 2; print (Int.toString (!ticks) ^ "\n"))
val () = (cRepeat 1; raise Fail "the outer handler is intact") handle Fail text => print (text ^ "\n")
