val words = ["red", "green", "blue"]

val joined =
  String.concatwith ", " words

val () = print (joined ^ "\n")
