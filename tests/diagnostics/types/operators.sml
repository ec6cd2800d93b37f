val counter = ref 0
val total = 0
val a = "a" + "b"
val b = [1] + [2]
val c = 7 / 2
val d = 7.0 div 2.0
val e = 1.5 * 2
val f = [1] :: [2]
val g = [1] :: 2
val h = 1 :: 2
val i = 1 @ [2]
val j = [1] @ 2
val k = "n = " ^ 1
val l = "a" ^ #"b"
val () = counter := counter + 1
val () = total := 1
val m = 1 < 2 < 3
val n = if 1 then 2 else 3
val p = List.find (fn x => x > 1) [1] + 1
val q = String.sub ("a", 0) = "a"
val r = print = print
val s = Int64.fromInt 1 + size "a"
val t = [1] < [2]
fun bump (cell : int ref) = cell = !cell + 1
fun negate x = !x andalso x
val u = 3 ~1
