(* A local datatype and exception may mention the enclosing function's type variables. *)
fun firstOf (items : 'a list) =
  let
    datatype found = Found of 'a
    exception Stop of found
  in
    (app (fn item => raise Stop (Found item)) items; NONE) handle Stop (Found item) => SOME item
  end
val () = print (valOf (firstOf ["first "]) ^ Int.toString (valOf (firstOf [1, 2])) ^ "\n")

abstype set = Set of members withtype members = int list
with
  val empty = Set []
  fun add (n, Set ns) = Set (n :: ns)
  fun members (Set ns) : members = ns
end
val Set = length (members (add (1, empty)) : members)
val () = print (Int.toString Set ^ "\n")

val (identity, nothing) = (fn x => x, [])
val x = 1
val x = 2 and y = x and rec even as isEven = fn 0 => true | n => not (isEven (n - 1))
val () = print (identity (Int.toString (identity (x + y) + length ("" :: nothing) + length (0 :: nothing))) ^ "\n")
val () = print (Bool.toString (even 4) ^ "\n")

infixr 5 >>
infix 3 <<
fun a >> b = a - b
fun (f << g) x = f (g x)
val () = (print << Int.toString) (10 >> 4 >> 1)
local val hidden = "\n" in val () = print hidden end

structure Colour = struct datatype t = Red | Green of int end
datatype colour = datatype Colour.t
structure Named : sig datatype t = Green of int | Red end = Colour
val () = print (case Named.Green 1 of Red => "red\n" | Green _ => "green\n");
"it\n";
print it;
