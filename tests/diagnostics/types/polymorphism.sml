fun increment (x : 'a) = x + 1
fun member (x : 'a, ys) = List.exists (fn y => x = y) ys
fun swap (a : 'a, b : 'b) : 'a * 'b = (b, a)
fun both f = (f 1, f "one")
fun outer x = let fun inner (y : 'a) = [x, y] in inner end
val cache = ref []
val () = cache := [1]
val () = cache := ["one"]
datatype shape = Circle of real | Point
val isPoint = fn s => s = Point
datatype colour = Red
val old = Red
datatype colour = Red
val colours = [old, Red]
fun self f = f f
fun double x = x + x;
val four = double 2.0
