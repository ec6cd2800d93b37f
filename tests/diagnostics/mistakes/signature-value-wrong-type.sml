signature COUNTER =
sig
  type counter
  val start : counter
  val advance : counter -> int -> counter
end

structure Counter :> COUNTER =
struct
  type counter = int
  val start = 0
  fun advance (c, step) = c + step
end
