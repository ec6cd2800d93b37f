signature STACK =
sig
  type 'a stack
  exception Empty
  val empty : 'a stack
  val push : 'a * 'a stack -> 'a stack
  val isEmpty : 'a stack -> bool
end

structure Missing : STACK = struct type 'a stack = 'a list val is_empty = null end

structure Narrow : STACK =
struct
  type 'a stack = 'a list
  exception Empty
  val empty = rev []
  fun push (x, s) = x + 1 :: s
  fun isEmpty s = s = []
end

structure Arity : STACK =
struct
  type stack = int list
  val Empty = Match
  val empty = []
  val push = op ::
  val isEmpty = null
end

structure Key : sig eqtype t type size = int datatype order = Less end =
struct
  datatype t = Real of real
  type size = word
  type order = unit
end

structure Hidden :> sig type t val zero : t end = struct type t = int val zero = 0 val one = 1 end
val same = Hidden.zero = Hidden.zero
val one = Hidden.one
structure Again : sig val one : int end = Hidden
