fun sign n = if n < 0 then "negative" else 1
fun find [] = NONE
  | find (x :: _) = x + 1
fun report n = if n > 0 then print "yes" else 0
fun parse text = valOf (Int.fromString text) handle Option => "none"
fun name 0 = "zero"
  | name "one" = "one"
fun half (n : int) : real = n div 2
val mixed = [1, 2, "three"]
val (quotient, remainder) = (1, 2, 3)
fun fail () = raise "broken"
fun failAgain () = raise Fail
fun size xs = case rev xs of NONE => 0 | SOME _ => 1
fun sum [] acc = acc
  | sum (x :: rest) acc = sum rest
fun last [x] = x
  | last [x :: rest] = last rest
fun pick n = case n of 0 => raise Domain | 1 => "one" | _ => 2
fun steps () =
  let
    val x = 1
  in
    print "one\n"
    print "two\n"
  end
val () = 1 + 1
fun count (0, acc) = acc
  | count (n, acc) = count (n - 1) (acc + 1)
