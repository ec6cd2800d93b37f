(* C and ML call each other in turn, with collections and raises below frames of both. *)
val bounce = _import "bounce" reentrant : int * real -> real;
val export = _export "descend" : (int * int * int * int * int * int * int * real -> real) -> unit;

fun descend (0, _, _, _, _, _, seventh, x) = (MLton.GC.collect (); x + real seventh)
  | descend (n, _, _, _, _, _, _, x) =
      let
        val kept = List.tabulate (n, fn i => i)
        val below = (raise Fail (Real.toString (bounce (n - 1, x + 1.0)))) handle Fail s => valOf (Real.fromString s)
      in
        below + real (foldl op+ 0 kept)
      end
val () = export descend
val () = print (Real.toString (bounce (200, 0.5)) ^ "\n")
