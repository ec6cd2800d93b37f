type person = {name : string, age : int}
val ada : person = {name = "Ada", age = 36}
fun name (p : person) = #nmae p
val bob : person = {name = "Bob"}
val eve : person = {name = "Eve", age = "old"}
val zed : person = ("Zed", 1)
val third = #3 (1, 2)
val {name = n} = {name = "a", age = 1}
val field = #age [ada]
val dotted = ada.age
type config =
  {host : string, port : int, retries : int, timeout : real, verbose : bool, paths : string list, user : string option}
fun connect (_ : config list) = ()
val settings = {host = "h", port = 1, retries = 2, timeout = 3, verbose = true, paths = ["/"], user = SOME "u"}
val () = connect [settings];
fun age p = #age p + 1;
fun first t = #1 t;
val both = let fun get r = #a r in (get {a = 1}, get {a = 1, b = 2}) end
