version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  except:
    # A message's name, and its call's comment, already say what a request or a response is.
    - COMMENT_MESSAGE
    - COMMENT_ONEOF
