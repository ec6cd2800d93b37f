(* Wrapping an object again gives the same value, as far as `MLton.eq` can tell. *)
datatype pair = Pair of int list * int
datatype wrapper = Wrapper of pair
fun rewrap (0, w) = w | rewrap (n, Wrapper p) = let val Wrapper q = rewrap (n - 1, Wrapper p) in Wrapper q end
val n = length (CommandLine.arguments ())
val pairs = List.tabulate (n + 2, fn i => Pair ([i], n + 2 * i))
fun show (Pair (items, a)) = Int.toString (hd items + a)
val wrapped = map Wrapper pairs
val () = ListPair.app (fn (p, w as Wrapper q) => print (show q ^ " " ^ Bool.toString (MLton.eq (Wrapper p, rewrap (n + 3, w))) ^ "\n")) (pairs, wrapped)
