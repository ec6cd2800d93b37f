signature ORD = sig type t val compare : t * t -> order end

functor Set (Key : ORD) :> sig type set val empty : set end =
struct
  type set = Key.t list
  val empty = []
  fun largest (a : Key.t, b) = if a < b then b else a
end

structure IntKey = struct type t = int val compare = Int.compare end
structure A = Set (IntKey)
structure B = Set (IntKey)
val sets = [A.empty, B.empty]

structure C = Set (Int)
structure D = Set (structure Key = IntKey)

functor Pair (structure First : ORD structure Second : ORD sharing type First.t = Second.t) = struct end
structure E = Pair (structure First = IntKey structure Second = struct type t = char val compare = Char.compare end)
structure F = Pair (IntKey)

functor Join (structure Left : ORD structure Right : ORD) =
struct
  fun compare (a : Left.t, b : Right.t) = Left.compare (a, b)
end

signature TWICE = sig include ORD type t end
