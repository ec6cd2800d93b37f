(* Exceptions that are returned, mixed with others that are raised through the same functions. *)
datatype term = Var of int | App of string * term list
exception Clash of string * string and Occurs and Broken

fun occurs (v, Var w) = if v = w then raise Occurs else ()
  | occurs (v, App (_, args)) = List.app (fn arg => occurs (v, arg)) args

fun unify (Var v, t, found) = (occurs (v, t); (v, t) :: found)
  | unify (t, Var v, found) = unify (Var v, t, found)
  | unify (App ("broken", _), _, _) = raise Broken
  | unify (App (f, xs), App (g, ys), found) = if f = g then unifyAll (xs, ys, found) else raise Clash (f, g)
and unifyAll (x :: xs, y :: ys, found) = unifyAll (xs, ys, unify (x, y, found))
  | unifyAll (_, _, found) = found

fun deep (0, t) = t | deep (n, t) = deep (n - 1, App ("f", [t, Var n]))
val (a, b) = (App ("a", []), App ("b", []))
val pairs = [(deep (50, a), deep (50, b)), (Var 1, deep (3, a)), (App ("g", [Var 0, a]), App ("g", [b, Var 1])), (App ("broken", []), a)]
fun attempt (x, y) = Int.toString (length (unify (x, y, []))) handle Clash (f, g) => f ^ "/" ^ g | Occurs => "occurs"
val () = List.app (fn pair => print (attempt pair ^ "\n")) pairs handle Broken => print "broken\n"

(* A cycle of tail calls still runs in constant space. *)
(* test arguments: @MLton max-heap 16m -- *)
exception Found of int
fun even n = if n = 0 then raise Found 0 else if n < 0 then Int.toString n else odd (n - 1)
and odd n = if n = 0 then raise Found 1 else even (n - 1)
val () = List.app (fn n => print ((even n ^ odd n handle Found k => Int.toString k) ^ "\n")) [10000000, 10000001, ~1]
