(* Frames that hold young pointers, far down a stack that collections scan only in part; and returns,
   raises and new calls that cross the point where the last one stopped. *)
exception Stop of int list

fun build (0, bottom) = bottom ()
  | build (n, bottom) =
      let val mine = [n, n + 1]
          val below = build (n - 1, bottom)
      in (hd mine + hd below) mod 1000003 :: tl mine end

fun show xs = print (String.concatWith " " (map Int.toString xs) ^ "\n")

val () = show (build (300000, fn () => [0]))
val () = show (build (100000, fn () => (MLton.GC.collect (); [1])))

(* Each level raises past a thousand frames, and goes down again. *)
fun layers 0 = [0]
  | layers n =
      let val kept = [n]
      in
        (build (1000, fn () => raise Stop (layers (n - 1))) handle Stop xs => build (500, fn () => xs)) @ kept
      end
val () = show (layers 60)

(* A handler that does not match passes the exception on. *)
fun sieve 0 = raise Stop [7]
  | sieve n = let val kept = [n] in (sieve (n - 1) handle Div => []) @ kept end
val () = show (sieve 50000 handle Stop xs => xs)
