(* test flags: --message-format short *)
signature COUNTER = sig val fresh unit -> int end
structure Counter : COUNTER = struct fun fresh () = 0 end

datatype action Run of int | Skip
val actions = [Run 1, Skip]

fun name Skip "skip" | name (Run _) = "run"
fun size action = case action of Skip 0 | Run n => n

functor Twice (val n : int) = struct val n = 2 * n end
structure Four = Twice val n = 2)

val sum = let val ((q, r) = (7 div 2, 7 mod 2) in q + r end
val LIMIT 10
val all = (name Skip, size Skip, Four.n, sum, LIMIT, Counter.fresh ())
