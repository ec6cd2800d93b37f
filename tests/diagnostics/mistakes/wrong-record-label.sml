type account = {owner : string, balance : int, frozen : bool, branch : string}

fun summary (a : account) =
  #owner a ^ ": " ^ Int.toString (#balance a)

val line =
  summary {owner = "shop", balence = 20, frozen = false, branch = "north"}

val () = print (line ^ "\n")
