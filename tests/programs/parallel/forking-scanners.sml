(* A scanner that forks has its stream to itself, and its own tasks may use the stream. *)
(* test stress: 100000 *)
fun fib n : int = if n < 2 then n else op+ (ForkJoin.par (fn () => fib (n - 1), fn () => fib (n - 2)))
val count = 64

fun isEachReadOnce () =
  let
    val stream = TextIO.openString (String.concatWith " " (List.tabulate (count, Int.toString)))
    val seen = Array.array (count, 0)
    fun slowly read state = Int.scan StringCvt.DEC read state before ignore (fib 14)
    fun next _ = ignore (MLton.Parallel.arrayFetchAndAdd (seen, valOf (TextIO.scanStream slowly stream)) 1)
  in
    ForkJoin.parfor 1 (0, count) next; Array.all (fn times => times = 1) seen
  end
val () = print ("each once: " ^ Bool.toString (List.all isEachReadOnce (List.tabulate (30, ignore))) ^ "\n")

val stream = TextIO.openString "text"
fun looking _ state = SOME (ForkJoin.par (fn () => fib 24, fn () => TextIO.lookahead stream), state)
val () = print (Smelt.show (TextIO.scanStream looking stream) ^ "\n")

(* A loop that finds no taker for its first half is not split further. *)
fun splits () = ForkJoin.reducem (fn ((a, m), (b, n)) => (a + b, m + n + 1)) (0, 0) (0, 10000) (fn _ => (1, 0))
val (elements, sums) = valOf (TextIO.scanStream (fn _ => fn state => SOME (splits (), state)) stream)
val () = print ("few splits: " ^ Bool.toString (sums < elements + 100) ^ "\n")
