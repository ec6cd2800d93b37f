signature QUEUE =
sig
  type 'a queue
  val empty : 'a queue
  val push : 'a * 'a queue -> 'a queue
  val isEmpty : 'a queue -> bool
end

structure Queue :> QUEUE =
struct
  type 'a queue = 'a list
  val empty = []
  fun push (x, q) = q @ [x]
end
