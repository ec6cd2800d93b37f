structure W = MLton.Weak
structure F = MLton.Finalizable
fun say s = print (s ^ "\n")

(* Targets that die young, die old, and move. *)
val strong = Array.tabulate (1000, fn i => SOME (ref i))
val weak = Array.tabulate (1000, fn i => W.new (valOf (Array.sub (strong, i))))
fun keepMultiplesOf n =
  ( Array.modifyi (fn (i, r) => if i mod n = 0 then r else NONE) strong
  ; MLton.GC.collect ()
  ; say (Int.toString (Array.foldl (fn (w, sum) => case W.get w of SOME r => sum + !r | NONE => sum) 0 weak))
  ; say (Int.toString (Array.foldl (fn (SOME r, sum) => sum + !r | (NONE, sum) => sum) 0 strong)) )
val () = app keepMultiplesOf [2, 10, 500]

(* A target too large to move. *)
val holder = Array.tabulate (2, fn i => Array.array (100000 + i, i))
val large = W.new (Array.sub (holder, 1))
fun report () = (MLton.GC.collect (); say (case W.get large of SOME a => Int.toString (Array.length a) | NONE => "gone"))
val () = (report (); Array.update (holder, 1, Array.sub (holder, 0)); report ())
val () = say (Int.toString (Array.length (Array.sub (holder, 1))))

fun named name = let val f = F.new name in F.addFinalizer (f, fn s => say ("finalized " ^ s)); f end
fun ordered () = let val second = named "second" val first = named "first" in F.finalizeBefore (first, second) end
val () = (ordered (); MLton.GC.collect (); MLton.GC.collect ())
val () = F.withValue (named "in use", fn s => (MLton.GC.collect (); say ("still " ^ s)))
val () = MLton.GC.collect ()

(* Ordinary collections run finalizers too. *)
val finalized = ref 0
fun churn () = if !finalized >= 100 then say "finalized unasked" else (F.addFinalizer (F.new (), fn () => finalized := !finalized + 1); churn ())
val () = churn ()
val () = ignore (named "at exit")
