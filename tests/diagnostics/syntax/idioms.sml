// the sign of a number
fun sign x = if x < 0 then ~1 elseif x > 0 then 1 else 0
val next = \x -> x + 1
val doubled = map (fun x -> 2 * x) [1, 2]
val half = fun x -> x div 2
fun first list = match list with [] -> 0 | x :: _ -> x
