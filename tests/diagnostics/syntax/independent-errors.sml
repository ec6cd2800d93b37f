structure Shapes =
struct
  datatype shape = Circle of real | Square real
  fun area (Circle r) = Math.pi * r * r
    | area (Square s) = s * s
  fun scale (k, shapes) = map (fn s -> s) shapes
  val count : string = length [area, area]
  val (low, high) = (1, 2,)
end

val total = Shapes.area (Shapes.Square 2.0) + real Shapes.low
val scaled = Shapes.scale (2.0, [])
