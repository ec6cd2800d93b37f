(* Polymorphism that monomorphisation could get wrong: generalised values, phantom types, non-uniform
   datatypes, and datatypes and exceptions that mention an enclosing function's type variable. *)
(* test flags: -default-ann 'nonexhaustiveBind ignore' -default-ann 'allowOrPats true' *)
fun say s = print (s ^ "\n")

val (empty, twice) = ([], fn x => (x, x))
val () = say (Int.toString (length (1 :: empty) + length ("a" :: empty)) ^ #1 (twice "!") ^ Int.toString (#2 (twice 7)))
val () = say ((let val SOME unused = NONE in "matched" end) handle Bind => "Bind")

structure Phantom :> sig type 'a t val make : int -> 'a t val get : 'a t -> int end =
struct
   type 'a t = int
   fun make n = n
   fun get n = n + 1
end
val () = say (Int.toString (Phantom.get (Phantom.make 1 : string Phantom.t) + Phantom.get (Phantom.make 2 : real Phantom.t)))

datatype 'a nest = Leaf of 'a | Pairs of ('a * 'a) nest
val nested = Pairs (Pairs (Leaf ((1, 2), (3, 4))))
val () = say (Bool.toString (nested = Pairs (Pairs (Leaf ((1, 2), (3, 4))))) ^ Bool.toString (nested = Leaf 1))

fun 'a escape (body : ('a -> unit) -> 'a) =
   let exception Leave of 'a
   in body (fn x => raise Leave x) handle Leave x => x
   end
val () = say (escape (fn outer => (ignore (escape (fn _ => (outer "outer"; "inner"))); "neither")))
val () = say (Int.toString (escape (fn leave => (leave 3; 4))))

fun first x = second (x, [])
and second (x, rest) = if null rest then x else first x
val () = say (first "group" ^ Int.toString (second (1, [2.0])) ^ second ("!", ["?"]))

(* A `ref` pattern reads its cell where it stands, though the binding's other variables are polymorphic. *)
val cell = ref (SOME 1)
val all as (same, [ref (SOME held)]) = (fn x => x, [cell])
val () = cell := NONE
val () = say (same "held " ^ Int.toString (same held) ^ #1 all "!")
fun swap (cell, new) = let val (none, ref old) = ([], cell) in cell := new; old :: none end
val () = say (concat (swap (ref "old", "new")))
val () = say ((let val (_ :: _, ref (SOME _), f) = ([1], cell, fn x => x) in f "matched" end) handle Bind => "Bind")

(* A binding that is not polymorphic may share a type variable with one that is, if it names no value of that type. *)
val 'a _ = ref ([] : 'a list) and shared = fn (x : 'a) => x
val 'a (_, ref count) = ([] : 'a list, ref 2) and likewise = fn (x : 'a) => x
val () = say (shared (likewise "shared ") ^ Int.toString (shared (likewise count)))

(* So an or-pattern that tests a cell chooses once. *)
fun tagged tag x = (print tag; x)
fun choose (first, second) =
   let
      val (outer, inner) = (ref first, ref second)
      val ((ref (SOME n), _, (f, _, _)) | (_, (ref (SOME n), (_, f)), _) | (_, (ref NONE, _), (_, n, f))) =
         (outer, (inner, ((), fn x => tagged "b" x)), (fn x => tagged "a" x, 0, fn x => tagged "c" x))
      val ((SOME ((ref NONE, g, _) | (_, _, g)), _) | (NONE, g)) =
         (SOME (outer, fn x => tagged "d" x, fn x => tagged "e" x), fn x => x)
   in
      outer := (if isSome first then NONE else SOME 8);
      inner := (if isSome second then NONE else SOME 9);
      say (f (Int.toString (f (g n))) ^ g "")
   end
val () = List.app choose [(SOME 1, SOME 2), (NONE, SOME 2), (NONE, NONE)]
val () = say ((let val ((ref (SOME 1), f) | (ref (SOME 2), f)) = (cell, fn x => x) in f "matched" end) handle Bind => "Bind")
