open MLton.Cont
fun say n = print (Int.toString n ^ "\n")

(* Re-entering a deep continuation many times: its frames come back intact each time. *)
val again : int t option ref = ref NONE
val rounds = ref 0
fun descend 0 = callcc (fn k => (again := SOME k; 0))
  | descend n = let val mine = ref n in descend (n - 1) + !mine mod 7 end
val total = descend 20000
val () = say total
val () = if !rounds < 3 then (rounds := !rounds + 1; MLton.GC.collect (); throw (valOf (!again), !rounds)) else ()

(* A capture at every level costs no more than the level. *)
fun each 0 = 0 | each n = 1 + callcc (fn k => if n mod 2 = 0 then each (n - 1) else throw (k, each (n - 1)))
val () = say (each 100000)

(* A continuation brings its handlers back, from below the frames that are copied first. *)
exception Found of int
fun nest 0 = callcc (fn k => raise Found (throw' (k, fn () => raise Found 5) handle Found _ => 0))
  | nest n = 1 + nest (n - 1)
val () = say (nest 5000 handle Found n => n)

(* Two coroutines walk trees in step. *)
datatype tree = Leaf | Node of tree * int * tree
fun tree (lo, hi, split) =
  if lo > hi then Leaf
  else let val mid = lo + (hi - lo) div split in Node (tree (lo, mid - 1, split), mid, tree (mid + 1, hi, split)) end
datatype step = Done | Next of int * step t t
fun start t =
  callcc (fn first =>
    let
      fun walk (Leaf, out) = out
        | walk (Node (l, x, r), out) =
            let val out = walk (l, out) in walk (r, callcc (fn k => throw (out, Next (x, k)))) end
    in
      throw (walk (t, first), Done)
    end)
fun advance k = callcc (fn out => throw (k, out))
fun agree (Next (x, j), Next (y, k), n) = if x = y then agree (advance j, advance k, n + 1) else ~1
  | agree (Done, Done, n) = n
  | agree _ = ~1
val () = say (agree (start (tree (1, 5000, 2)), start (tree (1, 5000, 100)), 0))

val () = say (callcc (fn k => throw (prepend (k, size), "four")))
val () = throw (isolate (fn n => say (n + 1)), 41) handle _ => print "not isolated\n"
val () = print "not reached\n"
