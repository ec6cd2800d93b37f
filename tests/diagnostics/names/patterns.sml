fun first (xs @ ys) = xs
fun pair (SOME a b) = a
fun nested (SOME SOME a) = a
val square x = x * x
val add x y = x + y
val curried = fn x y => x
fun constant = 1
fun apply f o = f o
fun mod (a, b) = a
fun length [] = 0 | (_ :: rest) = 1 + length rest
fun get NONE = 0 | SOME n = n
val check = fn n + 1 => n
val uses = square 1 + add 1 2 + constant + length [] + get NONE
