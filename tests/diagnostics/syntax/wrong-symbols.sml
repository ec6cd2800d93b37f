fun double x => 2 * x
val apply : (int => int) -> int = fn f => f 1
val sign = case 1 with 0 => "zero" | _ => "other"
val point = {x : 1, y : 2}
type point = {x = int}
val primes = [2; 3; 5]
fun within x = if x > 0 and x < 9 then x else 0
fun between x = x > 0 and x < 9
val all = (double, apply, sign, point, primes, within, between)
