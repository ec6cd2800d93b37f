val factorial = fn 0 => 1 | n => n * factorial (n - 1)
val same = 1 == 2
val root = sqrt 2.0
val evens = filter (fn n => n mod 2 = 0) [1, 2]
val present = Some 1
val yes = True
val r = ref 0
val () = r:=~1
val name : String = "smelt"
val ratio : float = 0.5
val words = Strings.tokens Char.isSpace "a b"
val sorted = List.sort [2, 1]
val text = List.toString [1]
fun area (Circle radius) = radius * radius
datatype shape = Circle of int
fun f x = let val inner = x in inner end
val outer = inner
structure Main = Helper.Inner
structure Helper = struct structure Inner = struct end end
functor Make () = struct val x = 1 end
val x = Make.x
val one = lenght [1] and two = lenght [1, 2]
