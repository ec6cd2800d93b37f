val initial = 'a'
val sum = let x = 1 in x + 1 end
val bigger = 1 + if true then 1 else 2
fun rec loop x = loop x
val pi = 3.
fun pick x = case x of 1 => "one" 2 => "two"
fun check x = if x > 1 print "big" else ()
fun steps x = if x then print "a"; print "b" else ()
val minus = 3 − 2
val spaced = 1
val empty =
val last = fn x => x
