package dev.longbow.it.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.BackendProvider;
import dev.longbow.gpu.GpuProvider;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** Skips a back end that cannot run, unless {@code -Dspark.longbow.backend} asks for it. */
final class BackendInvocations implements TestTemplateInvocationContextProvider {
  private static final String WANTED = System.getProperty("spark.longbow.backend", "auto");
  private static final List<BackendProvider> PROVIDERS =
      ServiceLoader.load(BackendProvider.class).stream().map(ServiceLoader.Provider::get).toList();

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    assertTrue(
        WANTED.equals("auto") || PROVIDERS.stream().anyMatch(p -> p.name().equals(WANTED)),
        "No back end is called " + WANTED);
    return PROVIDERS.stream().map(Invocation::new);
  }

  private static final class Invocation extends TypeBasedParameterResolver<Backend>
      implements TestTemplateInvocationContext, ExecutionCondition, AfterEachCallback {
    private final BackendProvider provider;
    private OptionalLong deviceBytesBefore = OptionalLong.empty();

    Invocation(BackendProvider provider) {
      this.provider = provider;
    }

    @Override
    public String getDisplayName(int invocation) {
      return provider.name();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      if (provider.name().equals(WANTED)) {
        return ConditionEvaluationResult.enabled("asked for");
      }
      if (WANTED.equals("cpu")) {
        return ConditionEvaluationResult.disabled("spark.longbow.backend is cpu");
      }
      return provider
          .whyUnavailable()
          .map(ConditionEvaluationResult::disabled)
          .orElse(ConditionEvaluationResult.enabled("available"));
    }

    @Override
    public Backend resolveParameter(ParameterContext parameter, ExtensionContext context) {
      assertEquals(Optional.empty(), provider.whyUnavailable());
      Backend backend = provider.open();
      assertEquals(provider.name(), backend.name());
      if (provider instanceof GpuProvider gpu) {
        deviceBytesBefore = OptionalLong.of(gpu.bytesInUse());
      }
      return backend;
    }

    @Override
    public void afterEach(ExtensionContext context) {
      deviceBytesBefore.ifPresent(
          before -> assertEquals(before, new GpuProvider().bytesInUse(), "device memory in use"));
    }
  }
}
