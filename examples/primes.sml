(* The primes as an endless lazy stream, and the big integers that they multiply up to. *)

signature STREAM =
sig
  type 'a stream
  val from : int -> int stream
  val cons : 'a * (unit -> 'a stream) -> 'a stream
  val head : 'a stream -> 'a
  val tail : 'a stream -> 'a stream
  val filter : ('a -> bool) -> 'a stream -> 'a stream
  val take : 'a stream * int -> 'a list
end

structure Stream :> STREAM =
struct
  datatype 'a stream = Cons of 'a * 'a state ref
  and 'a state = Later of unit -> 'a stream | Known of 'a stream

  fun cons (x, rest) = Cons (x, ref (Later rest))
  fun from n = cons (n, fn () => from (n + 1))
  fun head (Cons (x, _)) = x

  (* Each tail is computed once. *)
  fun tail (Cons (_, ref (Known rest))) = rest
    | tail (Cons (_, state as ref (Later compute))) =
        let val rest = compute () in state := Known rest; rest end

  fun filter keep s =
    if keep (head s) then cons (head s, fn () => filter keep (tail s)) else filter keep (tail s)

  fun take (_, 0) = []
    | take (s, n) = head s :: take (tail s, n - 1)
end

fun sieve (numbers : int Stream.stream) : int Stream.stream =
  let val prime = Stream.head numbers
  in Stream.cons (prime, fn () => sieve (Stream.filter (fn n => n mod prime <> 0) (Stream.tail numbers)))
  end

val primes = Stream.take (sieve (Stream.from 2), 25)
val product = foldl (fn (prime, soFar) => IntInf.fromInt prime * soFar) 1 primes

val () = print (String.concatWith " " (map Int.toString primes) ^ "\n")
val () = print ("Their product is " ^ IntInf.toString product ^ ".\n")
