structure A =
struct
  val x = 1

structure B =
struct
  val y = A.x
end

val z = B.y + A.x
