fun sum [] = 0
fun sum (x :: rest) = x + sum rest

fun first (x :: _) = x
fun second (_ :: x :: _) = x
