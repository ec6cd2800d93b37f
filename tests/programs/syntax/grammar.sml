(* test flags: -default-ann 'allowSuccessorML true' -default-ann 'nonexhaustiveMatch ignore' *)
fun say text = print (text ^ "\n");
say "an expression at top level";;

(* `andalso` binds tighter than `orelse`, and a form with a keyword takes all that follows it. *)
val () = say (Bool.toString (true orelse false andalso false))
val () = say (Bool.toString (false andalso if true then true else true orelse true))
val () = say (Bool.toString (false orelse true andalso case 1 of 0 => false | _ => true : bool))
val () = say ((if true then raise Div else "no" handle Div => "inner") handle Div => "outer")
val () = say (Bool.toString (false orelse (raise Div) handle Div => true))

(* A bar belongs to the innermost match that is open. *)
val nested = fn 0 => fn 0 => "a" | _ => "b"
fun clauses 0 = if true then "c" else raise Div
  | clauses 1 = (case 1 of 0 => "d" | _ => "e")
  | clauses n = case n of 2 => "f" | _ => "g"
val () = say (concat [nested 0 1, clauses 0, clauses 1, clauses 3])

(* `do` ends a `while`'s test before it starts a declaration. *)
val count = ref 0
val () = while !count < 3 do count := !count + 1
do say (Int.toString (!count))

datatype ('a, 'b) either = | Left of 'a | Right of 'b
fun | size (Left (n : int) | Right n) = n
fun fields ({a : int as 1, b = rest as _ :: _, ...} : {a : int, b : unit list, c : unit}) = a + length rest
val (a, b) = (1, [(), ()])
val () = (say (Int.toString (size (Right 4) + fields {a, b, c = ()}));)
  handle | Div => ()

infixr 5 ++ **
fun x ++ y = "(" ^ x ^ y ^ ")"
fun (x ** y) z = x ++ y ++ z
val 'a identity = fn (x : 'a) => x
val rec even = fn 0 => true | n => odd (n - 1) and odd = fn 0 => false | n => even (n - 1)
val () = say (identity (("x" ** "y") "z") ^ Bool.toString (even 4 = true) ^ Int.toString (foldl op* 1 [2, 3]))

signature PAIR = sig type t; type u; val pair : t * u end
signature NAMED = sig val name : string end
structure P :> sig include PAIR NAMED end where type t = int and type u = string =
  struct type t = int type u = string val pair = (1, "one") val name = "P" end
and Q = let val name = "Q" in struct val name = name end : NAMED end
functor Both (structure A : NAMED val other : string) = struct val name = A.name ^ other end
structure R = Both (structure A = P; val other = Q.name)
val () = say (R.name ^ #2 P.pair ^ Int.toString (case #[1, 2] of #[x, y] => x + y))
